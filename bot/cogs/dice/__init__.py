"""/roll, /odds and /luck"""
