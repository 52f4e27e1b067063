"""The kinds of result. Files record a kind by its name here, so its class is free to move."""

from importlib import import_module

# A kind's name is that of its class, which is imported only when a file holds it.
HOMES = {
    "Estimate": "estimates",
    "Snapshots": "ising.results",
    "IsingSamples": "ising.results",
    "ModelSigns": "ising.results",
    "ImageSet": "data.images",
    "TestSet": "gauge.results",
    "TrainedBlock": "gauge.results",
    "Layers": "gauge.results",
    "Retries": "gauge.results",
    "Scores": "gauge.results",
    "ScanSamples": "criticality.results",
    "ScanOutputs": "criticality.results",
    "Crossings": "criticality.results",
    "CriticalPoint": "criticality.results",
    "Probes": "gauge.results",
    "GaugeTest": "gauge.verdict",
    "DensityOfStates": "dos.curve",
    "Capacity": "dos.capacity",
    "Curve": "dos.sweeps.family",
    "Family": "dos.sweeps.family",
    "ErrorHistory": "dos.sweeps.family",
    "EngineCheck": "dos.sweeps.family",
}
_FORMAT_1 = {
    "ising.results.Snapshots": "Snapshots",
    "ising.results.IsingSamples": "IsingSamples",
    "dos.data.images.ImageSet": "ImageSet",
    "gauge.results.TestSet": "TestSet",
    "gauge.results.TrainedBlock": "TrainedBlock",
    "gauge.results.Layers": "Layers",
    "gauge.results.Retries": "Retries",
    "gauge.scoring.Scores": "Scores",
    "dos.curve.DensityOfStates": "DensityOfStates",
    "dos.family.Curve": "Curve",
    "dos.family.Family": "Family",
    "dos.family.ErrorHistory": "ErrorHistory",
    "dos.family.EngineCheck": "EngineCheck",
}


def current_name(kind: str) -> str:
    if (name := _FORMAT_1.get(kind, kind)) not in HOMES:
        raise TypeError(f"{kind} is not a kind of result")
    return name


def class_of(kind: str) -> type:
    name = current_name(kind)
    return getattr(import_module(f"isinglass.{HOMES[name]}"), name)
