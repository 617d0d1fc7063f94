"""An LTI 1.3 Advantage tool with no database and no sessions, so any replica can serve any step.

A launch goes through `login`, then `launch`, and on to `deep_linking`, `review` or the card
table, which hands its score to `grades`. A teacher's table also fetches `class_report`. Whatever
must last between steps is sealed into `tokens`. Only a grade is stored: it waits in the `outbox`
until the `courier` has delivered it.
"""
