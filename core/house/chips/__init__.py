"""Wallets, the ledger and its audit."""
