"""/faceoff"""
