"""What all tests share."""

from hypothesis import HealthCheck, settings

# The same examples on every run, and no failure that depends on how busy the machine is.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
