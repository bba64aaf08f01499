//! Checks, links and optimizes GLSL shaders.
