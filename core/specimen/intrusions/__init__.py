"""The searches for what is not specimen. `search.search` runs them all.

Their thresholds were set on the styles and artwork that the tests draw, and on real micrographs,
so as to exclude next to nothing from the album and the materials. docs/specimen.md has the rates.
"""
