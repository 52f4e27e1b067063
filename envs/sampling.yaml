# The bounds are those of pyproject.toml.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - lazy_loader>=0.4,<1
  - numpy>=2.4,<3
  - h5py>=3.14,<3.15
  - pydantic>=2.13,<3
  - tqdm>=4.70,<5
  - numba>=0.68,<0.69
  - scipy>=1.17,<2
  - pillow>=12.3,<14
  - pooch>=1.9,<2
  - threadpoolctl>=3.7,<4
  - pandas>=3.0,<4
  - mlxtend>=0.24,<1
  - beautifulsoup4>=4.14,<5
  - fsspec>=2026.9
  - pymatreader>=1.3,<2
  - python-calamine>=0.6,<1
