NVCC = nvcc

app: main.o libscale.a
	$(CC) -Wl,--gc-sections,--fatal-warnings $^ $(LDLIBS) -lstdc++ -o $@

libscale.a: scale.o
	$(AR) rcs $@ $^

main.o: main.c
	$(NVCC) -c $< -o $@

scale.o: scale.cu
	$(NVCC) $(NVCCFLAGS) -DFACTOR=3 -MMD -c $< -o $@
