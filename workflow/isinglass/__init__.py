"""Statistical physics of neural networks: the randomized-gauge test and densities of states.

The public names are those of __init__.pyi. Each is imported on first use, so that `import isinglass`
loads neither Numba nor TensorFlow.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
