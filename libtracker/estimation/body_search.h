// Finding the pieces of one CT together, from their arrangement in it.
#pragma once

#include "libtracker/estimation/frame_fit.h"

namespace bonetrack {

/// Searches the whole images for the body, as one thing and by its largest bones, and keeps the account in
/// which all its pieces together fit best; the present one is among them. Returns by how much that beat its
/// best rival.
double search_body(FrameFit& fit, const Body& body);

/// Only as one thing and by its largest bone, in a frame where none of it is placed.
void search_body_briefly(FrameFit& fit, const Body& body);

/// Places `wanted`, which are pieces of the body, from the others and from each other, joint by joint; a
/// joint may be bent far. Returns, for each that is listed, by how much its pose beat its best rival.
std::map<int, double> articulate(FrameFit& fit, const Body& body, const std::vector<int>& wanted);

}  // namespace bonetrack
