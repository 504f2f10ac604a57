"""Turns clgauge result files into one self-contained HTML page, or into SVG plots."""
