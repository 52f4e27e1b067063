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
  - matplotlib-base>=3.11,<4
  - pandas>=3.0,<4
  - scipy>=1.17,<2
