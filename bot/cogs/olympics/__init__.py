"""/olympics"""
