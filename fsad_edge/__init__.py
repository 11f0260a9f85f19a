"""Face anti-spoofing: is the face in this frame a live person, or a print or screen?"""
