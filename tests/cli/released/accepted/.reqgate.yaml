waivers:
  - rule: id-repurposed
    path: docs/PRD/fees.md
    ids: [REQ-002]
    wording: "967945ac6fb85196"
    reason: Neither was ever built
  - rule: id-reused
    path: docs/PRD/fees.md
    ids: [AC-001-2]
    wording: "2716e65f31721072"
    reason: Neither was ever built
  - rule: id-dangling
    path: docs/TRD/fees.md
    ids: [AC-001-9]
    wording: "3342028a3d959314"
    reason: It comes with the next change
