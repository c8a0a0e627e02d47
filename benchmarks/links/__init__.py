"""Our widget beside the usual ipycanvas loop, over slow links: `python -m benchmarks.links`."""
