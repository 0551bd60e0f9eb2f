"""TextCohesion (Wu et al. 2020): a Text Skeleton and four Directional Pixel Regions."""
