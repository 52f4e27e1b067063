channels:
  - conda-forge
dependencies:
  - python
  - numpy
  - h5py
  - pydantic
  - tqdm
  - keras
  - tensorflow
