# Every figure that needs no download, in minutes: snakemake --configfile workflow/presets/quick.yaml
# It has folders of its own, so a trial run never overwrites, or passes for, a full one.

results_dir: results/quick
figures_dir: figures/quick

ising:
  size: 16
  thermalization: 256
  interval: 16
  train_samples: 1000
  test_samples: 200

gauge:
  trials: 32
  networks:
    fnn_tuned: { trials: 32 }
    pooled: { trials: 3 }
  limits: { trials: 32, control_trials: 4, beta_cuts: 3, gauges: [1, 2, 4] }

criticality: { sizes: [12, 18, 28], samples: 1000, temperatures: 16, trials: 8 }

dos:
  download: false
  tolerance: 0.05
  max_moves: 5e7
  fig1:
    teacher: {features: [251, 501], max_moves: null}
    mnist: {alpha: [0.1, 0.4], tolerance: 0.03}
    hidden: {hidden: [0, 3, 25, 151], tolerance: 0.03}
    ten_classes: {hidden: [20], max_moves: 1e8}
  fig2:
    small: {ones: [3, 15, 27, 39, 51, 63, 75], tolerance: 0.03}
    large: {patterns: 314, ones: [40, 99, 157, 215, 274], tolerance: 0.03}
    control: {ones: [3, 39, 75], max_moves: null}
  fashion:
    small: {ones: [3, 15, 27, 39, 51, 63, 75]}
    large: {ones: [49, 196, 343]}
  separation: {separation: [0, 0.5, 1, 1.5], draws: 2}
  angle: {angle: [180, 90, 20], draws: 2}
  mislabelling: {flipped: [0, 10, 20, 30], draws: 2}
  clones: {ones: [10, 40, 70]}
  validation:
    ising_size: 8
    schedules: {features: 19, patterns: 19, draws: 3, max_moves: 1e8}
  scaling:
    features: {features: [101, 251, 501], draws: 2, max_moves: null}
    patterns: {patterns: [10, 20, 30, 50, 101], draws: 2}
  ising: {beta: [0, 0.3, 0.44], draws: 2}
  capacity:
    alphas: [0.2, 0.5, 0.7, 0.9, 1.1, 1.4]
    random: {13: 60, 19: 40, 25: null, 41: null}
    teacher: {13: null, 19: 15, 25: null, 41: null}
  generalisation: {draws: 3, test_patterns: 300}
