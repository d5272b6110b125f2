# accelerate launch --config_file examples/accelerate/several_gpus.yaml --num_processes 4 examples/run_drop.py ...
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
gpu_ids: all
num_machines: 1
num_processes: 2  # one for each GPU
mixed_precision: "no"  # leaves the choice to --precision, which follows the hardware unless it is set
use_cpu: false
debug: false
