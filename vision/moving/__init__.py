"""Cards that move: dealt on to a heap, thumbed through, or passed over. Frames in, one reading out."""
