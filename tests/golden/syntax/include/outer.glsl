#pragma once
#include "inner.glsl"
