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
  - keras>=3.15,<4
  - tensorflow>=2.19,<2.23
