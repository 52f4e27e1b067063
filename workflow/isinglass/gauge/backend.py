"""The settings of Keras that training depends on. Importing this does not import Keras."""


def require_tensorflow() -> None:
    remedy = "set the environment variable KERAS_BACKEND=tensorflow before Keras is imported"
    try:
        import keras
    except (ImportError, ValueError) as error:
        raise ValueError(f"Keras could not load its backend ({error}); {remedy}") from error
    if (backend := keras.backend.backend()) != "tensorflow":
        raise ValueError(f"Isinglass trains on TensorFlow, but Keras's backend is {backend}; {remedy}")
    if (floats := keras.config.floatx()) != "float32":
        raise ValueError(
            f"Isinglass trains in float32, but Keras's floatx is {floats}; call keras.config.set_floatx('float32')"
        )
