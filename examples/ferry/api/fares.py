def fare(age, party=1):
    if age < 12:
        return 0
    # Wrong on purpose, so that the example has a failing criterion.
    return 3 if party > 10 else 4


def refund(paid, cancelled):
    return paid if cancelled else 0
