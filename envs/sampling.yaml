channels:
  - conda-forge
dependencies:
  - python
  - numpy
  - h5py
  - pydantic
  - tqdm
  - numba
  - scipy
  - pillow
  - pooch
  - threadpoolctl
  - pandas
  - mlxtend
