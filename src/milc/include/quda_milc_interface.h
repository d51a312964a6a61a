/* The functions that MILC calls under WANTQUDA, as Quarkos provides them. The structs are not those
 * of QUDA, so compile MILC against this header.
 *
 * `precision` is that of all arrays in a call: 1 for float, 2 for double. Arrays are in host memory
 * and hold this rank's sites, the even ones first:
 *
 *     vectors  [site][colour][re, im]
 *     links    [site][direction][row][column][re, im]
 *     momenta  [site][direction][10]: entries 01, 02 and 12, the diagonal's imaginary parts, a pad
 *
 * Smeared links, and the links that are smeared, contain the staggered phases and the sign of the
 * antiperiodic time boundary. The six weights of a smearing are those of the one-link, Naik,
 * three-link, five-link, seven-link and Lepage paths.
 *
 * The arrays are the caller's. Each call reads them as they are then, and leaves its results there.
 *
 * Calls are collective, except those for memory. One that fails prints the cause and ends the job.
 */

#ifndef QUARKOS_QUDA_MILC_INTERFACE_H
#define QUARKOS_QUDA_MILC_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>

#include "quda.h"

/* MILC's calls do not tell these choices of its action, so they are refused as MILC is compiled. */
#if (defined(USE_FL_GPU) || defined(USE_FF_GPU)) && defined(UNITARIZATION_GROUP)
#if UNITARIZATION_GROUP != UNITARIZE_U3
#error "Quarkos projects HISQ links to U(3), not SU(3). Build without WANT_FL_GPU and WANT_FF_GPU."
#elif UNITARIZATION_METHOD != UNITARIZE_ANALYTIC && UNITARIZATION_METHOD != UNITARIZE_ROOT && \
    UNITARIZATION_METHOD != UNITARIZE_RATIONAL
#error "Quarkos has no other projection than HISQ's. Build without WANT_FL_GPU and WANT_FF_GPU."
#endif
#endif
#if defined(USE_GF_GPU) && (defined(ANISOTROPY) || defined(SCHROED_FUN))
#error "Quarkos' gauge force is isotropic and periodic. Build without WANT_GF_GPU."
#endif

/* What is not served. */
#ifdef MULTIGRID
#error "Quarkos has no multigrid solver. Build without WANT_MULTIGRID, and deflate instead."
#endif
#ifdef USE_CL_GPU
#error "Quarkos has no clover solver. Build without WANT_CL_BCG_GPU."
#endif
#ifdef USE_CURRENT_GPU
#error "Quarkos has no low-mode currents. Build without WANT_CURRENT_GPU."
#endif
#ifdef USE_QUDA_MANAGED
#error "Quarkos has no managed memory. Build without USE_QUDA_MANAGED."
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const int* latsize;  /* global extents in x, y, z and t */
  const int* machsize; /* ranks along each axis */
  int device;          /* 0: the library picks a GPU for each rank */
} QudaLayout_t;

typedef struct {
  QudaVerbosity verbosity;
  QudaLayout_t layout;
} QudaInitArgs_t;

/* The links and momenta in an array of site structs, or in two plain arrays if `site` is null. */
typedef struct {
  void* site;
  void* link;
  size_t link_offset;
  void* mom;
  size_t mom_offset;
  size_t size;
} QudaMILCSiteArg_t;

typedef struct {
  int su3_source; /* a hint that changes nothing */
} QudaFatLinkArgs_t;

typedef struct {
  int reunit_allow_svd;
  int reunit_svd_only;
  double reunit_svd_abs_error; /* the SVD takes links whose |det V|^2 is smaller */
  double reunit_svd_rel_error; /* guards a cubic equation that the projection does not use */
  double force_filter;
} QudaHisqParams_t;

typedef struct {
  int max_iter;
  QudaParity evenodd;
  int mixed_precision; /* what a solver may iterate in: 0 no less, 1 single, 2 half */
  double tadpole;      /* already in the links */
  double naik_epsilon; /* already in the links */
} QudaInvertArgs_t;

typedef struct {
  int n_ev_deflate; /* how many low modes to deflate with; with 0 nothing else is read */
  double tol;       /* for their residuals, but no less than 1e-6 */
  char vec_infile[256], vec_outfile[256]; /* refused, unless they are MILC's own */
  int n_conv;                             /* how many modes qudaLoadDeflationSpace keeps */
  /* These steer QUDA's algorithms, and are ignored. */
  size_t struct_size;
  int n_ev, n_kr, block_size, max_restarts, poly_deg, batched_rotate, check_interval,
      compute_evals_batch_size, eig_type, spectrum, vec_in_parity, save_prec, prec_eigensolver,
      preserve_evals, preserve_deflation, partfile, io_parity_inflate, use_norm_op, use_pc,
      use_dagger, use_eigen_qr, use_poly_acc, require_convergence, compute_gamma5, compute_svd,
      arpack_check;
  double tol_restart, qr_tol, a_min, a_max;
} QudaEigensolverArgs_t;

typedef enum {
  QUDA_MILC_EIG_LOAD,
  QUDA_MILC_EIG_COMPUTE,
  QUDA_MILC_EIG_FROM_OTHER_PARITY
} QudaMilcEigLoad;

typedef struct {
  int n_steps;
  double width;
  int t0;                          /* the time slice to smear, or -1 for all */
  int laplaceDim;                  /* 3 */
  int compute_2link, delete_2link; /* ignored, as each call reads the links */
} QudaTwoLinkQuarkSmearArgs_t;

/* The wave along an axis: i sin, cos, or exp(i ...). */
typedef enum { QUDA_FFT_SYMM_ODD = 1, QUDA_FFT_SYMM_EVEN, QUDA_FFT_SYMM_EO } QudaFFTSymmType;

typedef struct {
  int n_mom;
  int* mom_modes;            /* [momentum][axis], in periods; 0 along t */
  QudaFFTSymmType* fft_type; /* [momentum][axis] */
  int* source_position;      /* where the waves' phase is 0 */
  double flops, dtime;       /* left alone */
} QudaContractArgs_t;

/* Starting and ending */

/* Before qudaInit: a pointer to the MPI_Comm to run on, or null in a program without MPI. */
void qudaSetMPICommHandle(void* comm);

/* It asks the program's mynode, node_number and node_index which box each rank has, and refuses any
 * other order of sites than the one above. Without those, ranks are numbered with x fastest. */
void qudaInit(QudaInitArgs_t args);
void qudaFinalize(void);

/* The same, for the versions of ks_measure_hisq that call it though MILC does not define it. */
void finalize_quda(void);

/* Host memory that a GPU copies fastest. It is not cleared. */
void* qudaAllocatePinned(size_t bytes);
void qudaFreePinned(void* memory);

/* HISQ links and force */

/* v = Fat[u], unless it is null, and w is its projection to U(3). */
void qudaLoadUnitarizedLink(int precision, QudaFatLinkArgs_t args, const double weights[6], void* u,
                            void* v, void* w);

/* fat = Fat[w] and, unless it is null, lng = Long[w]. */
void qudaLoadKSLink(int precision, QudaFatLinkArgs_t args, const double weights[6], void* w,
                    void* fat, void* lng);

/* Sets the projection's options for later calls. */
void qudaHisqParamsInit(QudaHisqParams_t params);

/* Sets `force` to `step` times the force of `count` vectors. Row k of `weights` holds the one-hop
 * and the three-hop weight of vector k. The last `naik_count` vectors have a second row each, after
 * those, whose one hop is not smeared again. */
void qudaHisqForce(int precision, int count, int naik_count, double step, double** weights,
                   void** vectors, const double level2[6], const double level1[6], const void* w,
                   const void* v, const void* u, void* force);

/* Solvers
 *
 * They write only the sites of the parity args.evenodd, and ignore the value of *iterations on
 * entry. Residuals are |r| / |b|, and site residuals the root mean square over sites of |r| / |x|.
 * As in MILC's own solvers, the latter must fall below the square of their tolerance. A solve meets
 * every tolerance that is not 0, or else prints a warning and returns the residuals that it has
 * reached. */

/* out = D in, where out may be in. */
void qudaDslash(int precision, int working_precision, QudaInvertArgs_t args, const void* fat,
                const void* lng, void* in, void* out, int* iterations);

/* (4 mass^2 - D^2) solution = source, starting from the guess in `solution`. */
void qudaInvert(int precision, int working_precision, double mass, QudaInvertArgs_t args,
                double tolerance, double site_tolerance, const void* fat, const void* lng,
                void* source, void* solution, double* residual, double* site_residual,
                int* iterations);

/* The same for `count` sources together. The residuals are the largest of any, and the iterations
 * are those that they share. */
void qudaInvertMsrc(int precision, int working_precision, double mass, QudaInvertArgs_t args,
                    double tolerance, double site_tolerance, const void* fat, const void* lng,
                    void** sources, void** solutions, double* residual, double* site_residual,
                    int* iterations, int count);

/* The last two, deflated. The modes are kept in single precision, and serve for as long as they are
 * those of the links. Other links get their own, unless 4 mass^2 is above all kept eigenvalues,
 * when the solve is a plain one. */
void qudaInvertDeflatable(int precision, int working_precision, double mass, QudaInvertArgs_t args,
                          QudaEigensolverArgs_t modes, double tolerance, double site_tolerance,
                          const void* fat, const void* lng, void* source, void* solution,
                          double* residual, double* site_residual, int* iterations);
void qudaInvertMsrcDeflatable(int precision, int working_precision, double mass,
                              QudaInvertArgs_t args, QudaEigensolverArgs_t modes, double tolerance,
                              double site_tolerance, const void* fat, const void* lng,
                              void** sources, void** solutions, double* residual,
                              double* site_residual, int* iterations, int count);

/* Keeps modes.n_conv modes on the parity args.evenodd. With QUDA_MILC_EIG_LOAD they are the best
 * combinations of `vectors`. Otherwise they come from those that are kept, or are found. */
void qudaLoadDeflationSpace(int precision, int working_precision, const void* fat, const void* lng,
                            double mass, QudaInvertArgs_t args, QudaEigensolverArgs_t modes,
                            void** vectors, QudaMilcEigLoad origin);
void qudaCleanUpDeflationSpace(void);

/* (shifts[k] - D^2) solutions[k] = source. A later tolerance of 0 stands for the first one. As in
 * MILC's own solver, all shifts then go on improving until the last has converged, or rounding
 * stops them. Site residuals are measured only where they have a tolerance. Kept modes of these
 * links deflate it. */
void qudaMultishiftInvert(int precision, int working_precision, int count, double* shifts,
                          QudaInvertArgs_t args, const double* tolerances,
                          const double* site_tolerances, const void* fat, const void* lng,
                          void* source, void** solutions, double* residuals, double* site_residuals,
                          int* iterations);

/* Sources and contractions. Each call reads its links, whatever `refresh` says. */

/* out(x) = U(x) in(x + axis) for the sense 1, U(x - axis)^+ in(x - axis) for 2, and their mean
 * for 3. */
void qudaShift(int precision, int working_precision, const void* links, const void* in, void* out,
               int axis, int sense, int refresh);

/* MILC's general spin-taste operator, about the site `origin` or 0. Bit m of `spin` and `taste`
 * stands for gamma_m. The links have phases, and may be null if the two are equal. */
void qudaSpinTasteAbout(const int origin[4], int precision, int working_precision,
                        const void* links, const void* in, void* out, int spin, int taste,
                        int refresh);
void qudaSpinTaste(int precision, int working_precision, const void* links, const void* in,
                   void* out, int spin, int taste, int refresh);

/* The sign depends on the origin, which MILC has as r0 at its one call but does not pass. */
#ifdef USE_SPIN_TASTE_GPU
#define qudaSpinTaste(...) qudaSpinTasteAbout(r0, __VA_ARGS__)
#endif

/* vector = (1 + width^2 Laplacian / (16 n_steps))^n_steps vector, with spatial hops of two links.
 */
void qudaTwoLinkGaussianSmear(int precision, int working_precision, void* links, void* vector,
                              QudaTwoLinkQuarkSmearArgs_t args);
void qudaFreeTwoLink(void); /* has nothing to do */

/* Adds the sum over each slice of the wave times a^+ b to sums[momentum][t][re, im], on every rank.
 */
void qudaContractFT(int precision, QudaContractArgs_t* args, void* a, void* b, double* sums);

/* Momenta */

/* These two have nothing to do, as the momenta H in the sites are always the current ones. */
void qudaMomLoad(int precision, QudaMILCSiteArg_t* sites);
void qudaMomSave(int precision, QudaMILCSiteArg_t* sites);

/* The sum over links of -tr(H^2)/2 - 4. */
double qudaMomAction(int precision, QudaMILCSiteArg_t* sites);

/* The gauge field. `phased` tells whether the links contain the phases and the boundary sign.
 * Forces and measurements are those of the links without. */

/* Adds a step of the gauge force to the momenta. `weights` are those of the plaquette, the
 * rectangle and the parallelogram, or of the first `shapes` of them. */
void qudaGaugeForcePhased(int precision, int shapes, double* weights, double step_beta_third,
                          QudaMILCSiteArg_t* sites, int phased);

/* U = exp(step H) U. `pipeline` is a hint that changes nothing. */
void qudaUpdateU(int precision, double step, void* momenta, void* links);
void qudaUpdateUPhased(int precision, double step, QudaMILCSiteArg_t* sites, int phased);
void qudaUpdateUPhasedPipeline(int precision, double step, QudaMILCSiteArg_t* sites, int phased,
                               int pipeline);

/* Returns the links to SU(3) by Gram-Schmidt. It is an error if one moves further than `tolerance`
 * in the Frobenius norm. */
void qudaUnitarizeSU3Phased(int precision, double tolerance, QudaMILCSiteArg_t* sites, int phased);

/* Fixes links without phases to Coulomb gauge if `axes` is 3, or to Landau gauge if it is 4. As
 * MILC's own, it ends once a sweep changes the mean of Re tr U / 3 by less than `tolerance`, or
 * with `stop_on_theta` once the violation is below that. Reaching `max_sweeps` is a warning in the
 * first case, and an error in the second. The intervals are ignored. */
void qudaGaugeFixingOVR(int precision, unsigned axes, int max_sweeps, int verbose_interval,
                        double overrelaxation, double tolerance, unsigned reunitarize_interval,
                        unsigned stop_on_theta, QudaMILCSiteArg_t* sites);

/* Means of Re tr / 3: over all plaquettes, the spatial ones and the temporal ones. */
void qudaPlaquettePhased(int precision, double plaquettes[3], QudaMILCSiteArg_t* sites, int phased);

/* The mean trace of the loops that wind once along `direction`, as real and imaginary part. */
void qudaPolyakovLoopPhased(int precision, double loop[2], int direction, QudaMILCSiteArg_t* sites,
                            int phased);

/* For each of `count` closed paths, factor * weights[i] * the sum of its trace over all starting
 * sites, as real and imaginary part. Step m goes forwards along axis m, and 7 - m backwards. */
void qudaGaugeLoopTracePhased(int precision, double* traces, int** steps, int* lengths,
                              double* weights, int count, int max_length, double factor,
                              QudaMILCSiteArg_t* sites, int phased);

/* The last three in one call. */
void qudaGaugeMeasurementsPhased(int precision, double plaquettes[3], double loop[2], int direction,
                                 double* traces, int** steps, int* lengths, double* weights,
                                 int count, int max_length, double factor, QudaMILCSiteArg_t* sites,
                                 int phased);

#ifdef __cplusplus
}
#endif

#endif
