"""The simulated clock: a twin counts the work that the JAR would do, and is charged for it."""
