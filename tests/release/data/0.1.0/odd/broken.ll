define void @broken(
