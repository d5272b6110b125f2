# accelerate launch --config_file examples/accelerate/one_gpu.yaml examples/run_drop.py ...
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
num_machines: 1
num_processes: 1
mixed_precision: "no"  # leaves the choice to --precision, which follows the hardware unless it is set
use_cpu: false
debug: false
