channels:
  - conda-forge
dependencies:
  - python
  - lazy_loader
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
  - charset-normalizer
  - fsspec
  - pymatreader
  - python-calamine
