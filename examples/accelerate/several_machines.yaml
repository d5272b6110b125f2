# accelerate launch --config_file examples/accelerate/several_machines.yaml \
#     --machine_rank RANK --main_process_ip ADDRESS examples/run_drop.py ...
# Run it on each machine. All must share the output folder and HF_DATASETS_CACHE.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
gpu_ids: all
num_machines: 2
num_processes: 16  # GPUs on all machines together
machine_rank: 0
main_process_port: 29500
rdzv_backend: static
same_network: true
mixed_precision: "no"  # leaves the choice to --precision, which follows the hardware unless it is set
use_cpu: false
debug: false
