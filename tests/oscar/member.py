"""The shop's one account."""

EMAIL = "member@shop.example"
PASSWORD = "tin & £adle"
DISCOUNT = 1
