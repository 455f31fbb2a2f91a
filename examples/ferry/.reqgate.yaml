results: ["reports/*.xml"]
