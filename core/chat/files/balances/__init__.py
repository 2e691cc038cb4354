"""Reads and writes files of people's chip balances, for import and export."""
