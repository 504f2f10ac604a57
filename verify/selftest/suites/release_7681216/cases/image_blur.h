#pragma once

// The weight of a pixel at this distance from the centre, along one axis: 1/4, 1/2, 1/4.
float blur_weight(int distance) { return distance == 0 ? 0.5f : 0.25f; }
