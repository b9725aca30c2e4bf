"""/whiff"""
