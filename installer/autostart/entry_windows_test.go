package autostart

func init() { valueName = "vaultlink-test" }
