// Puts volumes into the layered texture that the ray caster samples. A back end with textures launches this
// itself, so it is not in the list of kernels.

#ifdef TEXTURES
/// One item for each texel. `voxels` has one page more than the part has layers.
KERNEL fill_atlas(AtlasPart part, GLOBAL const unsigned short* voxels, WRITABLE_VOLUMES atlas) {
  const int page = part.width * part.height;
  const int i = GROUP_ID * GROUP_SIZE + ITEM_ID;
  if (i >= page * part.layer_count) return;
  store_texel(atlas, part.left + i % part.width, part.top + i % page / part.width,
              part.first_layer + i / page, voxels[i], voxels[i + page]);
}
#endif
