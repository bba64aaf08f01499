#version 330 core
#include "screen.glsl"
