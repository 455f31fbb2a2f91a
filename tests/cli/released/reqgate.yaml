include: ["specs/**/*.md"]
exclude: ["vendor/**"]
rules:
  task-untested: off
  id-repurposed: major
waivers:
  - rule: id-renumbered
    path: docs/PRD/reservations.md
    ids: [AC-002-1]
    reason: Two PRDs were merged
