#pragma once
// Tests edit this value.
const float TINT = 0.125;
