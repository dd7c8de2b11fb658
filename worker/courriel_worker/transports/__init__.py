"""The ways out. A transport only talks: leases, rates, attempts and blame belong to `delivery`."""
