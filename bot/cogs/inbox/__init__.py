"""/inbox"""
