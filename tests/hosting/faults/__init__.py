"""The fault run: seats play through two servers while parts are killed, then a checker reads the ledgers."""
