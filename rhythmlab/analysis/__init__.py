"""From a play to an answer: `stats` has the estimators, `plots` the figures, and each file here
puts one of a player's questions to them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["plots"])
