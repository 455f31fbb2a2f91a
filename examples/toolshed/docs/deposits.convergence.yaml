convergence:
  outcome: Costly tools come back by their due date.
  requirements:
    - { item: Loans have a due date, layer: current-state }
    - { item: Hold a deposit for costly tools, layer: desired-future }
    - item: Waive the deposit for regulars
      layer: speculative
      deferralReason: Nobody knows yet who counts as a regular.
  nonGoals: [Late fees]
  userAgreedNone: false
  cost:
    band: moderate
    evidence:
      - { kind: observed, fact: The shed takes no payments today, source: docs/PRD/reservations.md }
    unknowns: [Which card processor will take a charity]
  readiness:
    outcome: ready
    requirements: ready
    nonGoals: ready
    cost: ready
