"""`/blackjack-admin`: a module for each subject, with its commands and controls."""
