# %% [markdown]
# # Isinglass in two minutes
#
# Run this file with `python docs/tutorial.py`, or cell by cell in Jupyter (through Jupytext), VS Code or Spyder.
# It writes a few files into the current folder.
#
# ## 1. Does a network of your own find a hidden gauge?
#
# First, snapshots of the Ising model at four temperatures, with the β of each.

# %%
import keras
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from mlxtend.data import wine_data

import isinglass as ig

temperatures = [0.2, 0.3, 0.4, 0.5]
chains = [ig.sample_ising(12, beta, samples=1800, interval=16, thermalization=500) for beta in temperatures]
spins, betas = np.concatenate(chains), np.repeat(temperatures, 1800)

# %% [markdown]
# A network is a function that returns a new Keras model. Put yours here.


# %%
def build(size: int, classes: int) -> keras.Model:
    return keras.Sequential(
        [
            keras.Input((size, size, 1)),
            keras.layers.Flatten(),
            keras.layers.Dense(16, activation="relu", name="hidden"),
            keras.layers.Dense(classes, name="output"),
        ]
    )


# %% [markdown]
# Each trial learns the temperatures twice: as they are, and with every spin multiplied by a random sign that is
# fixed for its site. A probe then reads the couplings off the trained network, from random spins alone.

# %%
test = ig.gauge_test(
    build, spins, betas, trials=8, epochs=20, learning_rate=3e-3, cosine_decay=True, l2={"hidden": 0.15}
)
print(test)

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
test.plot(left)

# %% [markdown]
# ## 2. How many binary networks fit your table?
#
# Any table with a column of labels will do. This one has 13 measurements of wines from two cultivars (Forina and
# others, from the UCI repository), and comes with mlxtend.

# %%
measurements, cultivar = wine_data()
table = pd.DataFrame(measurements).add_prefix("x").assign(cultivar=cultivar).query("cultivar > 0")
table.sample(frac=1, random_state=0).to_csv("wine.csv", index=False)

inputs, labels = ig.load_dataset("wine.csv", label="cultivar")

# %% [markdown]
# The networks have no biases, so the features are standardised, by the training rows alone. Wang-Landau sampling
# then counts the ±1 weights that make E errors, for every E, and measures their error on the other rows.

# %%
train, held_out = slice(60), slice(60, None)
inputs = (inputs - inputs[train].mean(axis=0)) / inputs[train].std(axis=0)

dos = ig.density_of_states(
    inputs[train], labels[train], test=(inputs[held_out], labels[held_out]), examples=4
)
print(dos)
print(dos.to_frame().query("resolved").head())
dos.plot(right)

# %% [markdown]
# The lowest level holds the best networks. Of two classes, the larger label is the output +1.

# %%
best = dos.examples[dos.lowest_energy][0]
errors = (inputs @ best >= 0) != (labels == labels.max())
print(f"A best network, {best}, makes {errors[train].sum()} errors in training.")
print(f"Its test error is {errors[held_out].mean():.3f}; its level's is {dos.test_error[dos.lowest_energy]}.")

# %% [markdown]
# Results are plain HDF5, which `ig.load` opens again.

# %%
ig.save("gauge_test.h5", test)
ig.save("wine.h5", dos)
figure.savefig("tutorial.png")
