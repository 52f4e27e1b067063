channels:
  - conda-forge
dependencies:
  - python
  - lazy_loader
  - numpy
  - h5py
  - pydantic
  - tqdm
  - matplotlib-base
  - pandas
  - scipy
