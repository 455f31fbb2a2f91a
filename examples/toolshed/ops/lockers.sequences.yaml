# The command sequences held by the locker controller.
sequences:
  - { id: LATCH-TEST, load_state: loaded, request_count: 12, released_count: 5, declared_status: executing }
  - { id: NIGHT-LOCK, load_state: loaded, request_count: 8, released_count: 0 }
  - { id: MORNING-CHECK, load_state: loaded, request_count: 4, released_count: 4 }
  - { id: FIRMWARE, load_state: under-load, request_count: 3, released_count: 0 }
  - { id: SPARE, load_state: empty, request_count: 0, released_count: 0 }
engine:
  running_ids: [LATCH-TEST]
