from .criticality.results import CriticalPoint as CriticalPoint
from .criticality.search import critical_point as critical_point
from .data.clones import gaussian_clone as gaussian_clone
from .data.snapshots import load_snapshots as load_snapshots
from .data.synthetic import gaussian_patterns as gaussian_patterns
from .data.synthetic import random_patterns as random_patterns
from .data.synthetic import teacher_patterns as teacher_patterns
from .data.user import load_dataset as load_dataset
from .dos.capacity import Capacity as Capacity
from .dos.capacity_scan import perceptron_capacity as perceptron_capacity
from .dos.curve import DensityOfStates as DensityOfStates
from .dos.enumeration import exact_density_of_states as exact_density_of_states
from .dos.sampling import density_of_states as density_of_states
from .dos.sampling import ising_density_of_states as ising_density_of_states
from .dos.theory import replica_theory as replica_theory
from .estimates import Estimate as Estimate
from .gauge.in_one_call import gauge_test as gauge_test
from .gauge.inspection import load_model as load_model
from .gauge.inspection import load_trials as load_trials
from .gauge.verdict import GaugeTest as GaugeTest
from .ising.exact import bayes_accuracy as bayes_accuracy
from .ising.exact import exact_thermodynamics as exact_thermodynamics
from .ising.sampling import sample_ising as sample_ising
from .store.hdf5 import load as load
from .store.hdf5 import save as save

__version__: str
